"""The page of `topicboost label`, and the HTTP shell around a `LabellingProject`. It needs FastAPI."""
