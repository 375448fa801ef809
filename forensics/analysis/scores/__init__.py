"""What a benchmark's score owes to its extractor."""
