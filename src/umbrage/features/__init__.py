"""What classifiers read: n-grams, linguistic features, word vectors and contextual embeddings."""
