"""Topic models of count matrices, and the measures and names of their topics."""
