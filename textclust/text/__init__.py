"""From text to keywords, vectors and themes, in English and Chinese. Each step works alone."""
