"""The HATETRIS net, for the beam search and for Keras."""
