"""The steps of LDABoost (La, Guo, Cao and Li, 2012), one module each. Numbers are the paper's."""
