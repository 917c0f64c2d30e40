"""The approximate fit, whose f is a sum over a few landmark rows. Start at `train`."""
