"""Usage: encode.py MODEL FILE. Writes the unit embeddings of the lines of stdin as float32 rows."""

import sys

from sentence_transformers import SentenceTransformer

model, path = sys.argv[1:]
sentences = sys.stdin.read().split("\n")
SentenceTransformer(model).encode(sentences, normalize_embeddings=True).tofile(path)
