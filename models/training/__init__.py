"""Everything that needs scikit-learn, torch or spaCy. The worker never imports this."""
