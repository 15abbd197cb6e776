import copy

import gymnasium  # type: ignore
import ticktape

ticktape.run_gymnasium(gymnasium.make("Pendulum-v1"), clone=copy.deepcopy)
