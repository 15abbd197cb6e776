"""A runner who jumps hurdles. The arrow keys run, and space jumps."""

import copy
import os
import random
import time
from dataclasses import dataclass, field

import pygame
import ticktape

RATE = 60
SIZE = (640, 240)
GROUND = 200
RUN_SPEED = 180  # Pixels a second.
JUMP_SPEED = 420
GRAVITY = 1200


@dataclass
class Game:
    hurdles: list[pygame.Rect]
    feet: pygame.Vector2 = field(default_factory=lambda: pygame.Vector2(20, GROUND))
    fall: float = 0

    def body(self) -> pygame.Rect:
        return pygame.Rect(int(self.feet.x) - 8, int(self.feet.y) - 32, 16, 32)

    def step(self, run: float, jump: bool) -> None:
        if jump and self.feet.y == GROUND:
            self.fall = -JUMP_SPEED
        self.fall += GRAVITY / RATE
        self.feet.x = max(self.feet.x + run * RUN_SPEED / RATE, 0)
        self.feet.y += self.fall / RATE
        if self.feet.y >= GROUND:
            self.feet.y, self.fall = GROUND, 0

    def state(self) -> str:
        if self.body().collidelist(self.hurdles) >= 0:
            return "fallen"
        return "home" if self.feet.x > SIZE[0] else "running"


def new_game(seed: int) -> Game:
    dice = random.Random(seed)
    return Game([pygame.Rect(x + dice.randint(0, 40), GROUND - 24, 8, 24) for x in (200, 400)])


def draw(screen: pygame.surface.Surface, game: Game) -> None:
    screen.fill("white")
    for rect in [pygame.Rect(0, GROUND, *SIZE), *game.hurdles]:
        pygame.draw.rect(screen, "gray", rect)
    pygame.draw.rect(screen, "blue", game.body())
    pygame.display.flip()


def main() -> None:
    if ticktape.is_replaying():
        os.environ.setdefault("SDL_VIDEODRIVER", "dummy")
    pygame.display.init()
    screen = pygame.display.set_mode(SIZE)
    clock = pygame.time.Clock()
    game = saved = new_game(0)

    def save() -> None:
        nonlocal saved
        saved = copy.deepcopy(game)

    def load() -> None:
        nonlocal game
        game = saved

    ticktape.offer_rollback(save, load)
    ticktape.offer_control("action.jump")
    ticktape.offer_control("axis.run", -1, 1)
    while ticktape.next_run(RATE):
        usual_seed = 1 if ticktape.is_replaying() else int(time.time())
        game = new_game(ticktape.parameter("seed", usual_seed))
        while not pygame.event.get(pygame.QUIT) and ticktape.next_tick():
            pygame.event.clear()
            keys = pygame.key.get_pressed()
            game.step(ticktape.value("axis.run", keys[pygame.K_RIGHT] - keys[pygame.K_LEFT]),
                      ticktape.held("action.jump", keys[pygame.K_SPACE]))
            ticktape.trace("pos", game.feet)
            ticktape.trace("state", game.state())
            if game.state() != "running":
                ticktape.end_run()
            if not ticktape.is_replaying():
                draw(screen, game)
                clock.tick(RATE)
                if game.state() != "running":
                    break


if __name__ == "__main__":
    main()
