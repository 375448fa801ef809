"""Was it the parser, or the model?"""
