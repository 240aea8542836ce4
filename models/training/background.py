"""Learns the background statistics from unlabelled articles. First sentences are their own labels."""

from collections import Counter
from collections.abc import Sequence

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression

from models.background import FOLDS, Background, fold_of, opener_cues
from pipeline.document import Document

FEWEST_ARTICLES = 4
FEWEST_SENTENCES = 15
SENTENCES_PER_ARTICLE = 14


def fit_background(documents: Sequence[Document]) -> Background:
    holders = Counter(
        term for document in documents for term in {term for each in document.kept for term in each.terms}
    )
    terms = sorted(term for term, count in holders.items() if count >= FEWEST_ARTICLES)

    sentences = [(each, document) for document in documents for each in document.kept[:SENTENCES_PER_ARTICLE]]
    opens = np.array([sentence is document.kept[0] for sentence, document in sentences])
    folds = np.array([fold_of(document) for _, document in sentences])
    vectorizer = CountVectorizer(analyzer=opener_cues, min_df=FEWEST_SENTENCES)
    cues = vectorizer.fit_transform([sentence for sentence, _ in sentences])
    fits = [
        LogisticRegression(C=0.15, solver="liblinear", random_state=0).fit(
            cues[folds != fold], opens[folds != fold]
        )
        for fold in range(FOLDS)
    ]
    return Background(
        {
            "terms": np.array(terms, np.str_),
            "idf": np.log([(len(documents) + 1) / holders[term] for term in terms]).astype(np.float32),
            "cues": vectorizer.get_feature_names_out().astype(np.str_),
            "weights": np.array([fit.coef_[0] for fit in fits], np.float32),
            "bias": np.array([fit.intercept_[0] for fit in fits], np.float32),
        }
    )
