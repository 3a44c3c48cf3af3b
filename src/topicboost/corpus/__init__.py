"""Documents and labels, tokenised and held in parts. Both methods, topics and the audit start here."""
