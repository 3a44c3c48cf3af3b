"""The working loop: test a model, see its topics, choose what to label next, find wrong labels."""
