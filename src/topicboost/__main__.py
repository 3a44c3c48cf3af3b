"""`python -m topicboost`."""

from topicboost.cli import main

if __name__ == "__main__":
    main()
