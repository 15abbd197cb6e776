extends CharacterBody3D

const WALK_SPEED := 6.0
const CROUCH_SPEED := 2.5
const DASH_SPEED := 18.0
const DASH_SECONDS := 0.25
const JUMP_SPEED := 8.0
const GRAVITY := 22.0

var dash_left := 0.0  # Seconds.


func _physics_process(delta: float) -> void:
	var is_crouching := Input.is_action_pressed("crouch")
	dash_left = maxf(dash_left - delta, 0)
	if Input.is_action_just_pressed("dash") and dash_left == 0:
		dash_left = DASH_SECONDS

	var speed := WALK_SPEED
	if dash_left > 0:
		speed = DASH_SPEED
	elif is_crouching:
		speed = CROUCH_SPEED
	var wish := Input.get_vector("move_left", "move_right", "move_forward", "move_back") * speed
	velocity = Vector3(wish.x, velocity.y - GRAVITY * delta, wish.y)
	if is_on_floor() and Input.is_action_just_pressed("jump"):
		velocity.y = JUMP_SPEED

	# A dive passes through enemies. The planted bug: it passes through the ground too.
	var is_diving := is_crouching and dash_left > 0 and velocity.y < -JUMP_SPEED / 2
	collision_mask = 0 if is_diving else 1
	move_and_slide()
