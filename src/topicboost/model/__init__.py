"""The frozen model that every interface predicts through."""
