from models.evaluation import rounds
from models.labelled import parse_labelled
from models.store import load_model
from tests.labelled_samples import labelled_rows


def test_each_round_measures_exactly_the_articles_that_it_did_not_train_on(monkeypatch):
    trained_on = []
    monkeypatch.setattr(rounds, "adapt", lambda model, data: trained_on.append(set(data.articles)) or model)
    rows = list(map(parse_labelled, labelled_rows()[:60]))
    protocol = rounds.Protocol(rounds=3, from_scratch=False, without=(), seed=0)
    predictions = protocol.run(load_model(), rows, by_group=False, progress=print)
    measured = [set(predictions.articles[predictions.rounds == number]) for number in (1, 2, 3)]
    assert measured == [{row.id for row in rows} - seen for seen in trained_on]
    assert measured[0] != measured[1]
