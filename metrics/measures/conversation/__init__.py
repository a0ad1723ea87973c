"""cpWER and tcpWER: who said what, and when."""
