"""The steps of LDABoost (La, Guo, Cao and Li, 2012), one module each.

Sections, equations and figures are numbered as in the paper. docs/methods/ldaboost.md lists the departures.
"""
