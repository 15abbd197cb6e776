extends Camera3D

const OFFSET := Vector3(0, 2, 6)
const EASING := 5.0  # Per second.

@onready var player: Node3D = $"../Player"


func _process(delta: float) -> void:
	position = position.lerp(player.position + OFFSET, minf(EASING * delta, 1))
	look_at(player.position)
