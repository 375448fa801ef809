"""A small trained network that gives each candidate in a reply its probability of being the decision.

It knows nothing of actions or of language: a candidate is a bag of features and the decision that it stands
for. `network` runs it, `weights` stores it, and `fitting`, which alone needs numpy, trains it.
"""

from forensics.parsers.intent.scorer.network import ROLES, Candidate, Score, Scorer
from forensics.parsers.intent.scorer.weights import SHIPPED, Weights

__all__ = ["ROLES", "SHIPPED", "Candidate", "Score", "Scorer", "Weights"]
