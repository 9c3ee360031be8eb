"""What a report is made of: findings, sections and tables."""
