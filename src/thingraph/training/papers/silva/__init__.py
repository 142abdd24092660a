"""Silva, Oliveira and Moreira (2019): a BiLSTM that gives each word an ontological category."""
