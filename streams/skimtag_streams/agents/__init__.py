"""The labeller and the titler, as Faust agents, and the delivery that loses nothing."""
