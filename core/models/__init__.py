"""Models of sentences and articles: their contract, their runs, their scores and their errors.

`runs`, `predictions` and `settings` hold values. `registry` has every built-in model, `choosing`
says which suit a study, and `listing` says which have predicted it. `predicting` has the workflows.
All of these are quick to import.

The work is done in `fitting`. It gives a `contract.Classifier` the `training_data` that
`study_data` reads from a study, after `scanning` has been through the corpus once.
"""
