"""What every report says about its groups: the sentences and tables made from `scoring`."""
