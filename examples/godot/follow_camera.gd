extends Camera

const OFFSET := Vector3(0, 2, 6)
const EASING := 5.0  # Per second.

onready var player: Spatial = get_node("../Player")


func _ready() -> void:
	Ticktape.watch("cam.pos", self, "translation")


func _process(delta: float) -> void:
	translation = translation.linear_interpolate(player.translation + OFFSET, min(EASING * delta, 1))
	look_at(player.translation, Vector3.UP)
