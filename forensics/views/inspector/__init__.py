"""One step's thought and actions side by side: printed (`panels`), or full-screen (`app`, with Textual)."""
