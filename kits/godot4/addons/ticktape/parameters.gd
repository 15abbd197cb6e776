# The values of `--set` and of a replay's [params], which may change from run to run.
extends RefCounted

const Controls := preload("controls.gd")
const Rows := preload("rows.gd")

var _is_recording := OS.get_environment("TICKTAPE_INPUT") == "" and OS.get_environment("TICKTAPE_RECORD") != ""
var _lines := ""  # For the tape.

# These go by the word in a parameter's variable, such as START_POS_X.
var _values: Dictionary[String, String] = {}
var _read: Dictionary[String, bool] = {}  # Since it got its value.
var _asked_by_game: Dictionary[String, bool] = {}
var _recorded: Dictionary[String, bool] = {}


# If the game reads one of the kit's own parameters too, only its reading counts. It might keep the
# value of an earlier run.
func read(setting: String, otherwise: Variant, is_for_game: bool) -> Variant:
	var word := _word_of(setting)
	if is_for_game:
		_asked_by_game[word] = true
	if is_for_game or not _asked_by_game.has(word):
		_read[word] = true
	if OS.has_environment("TICKTAPE_PARAM_" + word):
		_values.get_or_add(word, OS.get_environment("TICKTAPE_PARAM_" + word))
	if _is_recording and "SEED" in word:
		_values.get_or_add(word, String.num_scientific(otherwise) if otherwise is float else str(otherwise))
	if not _values.has(word):
		return otherwise

	var text := _values[word]
	if _is_recording and not _recorded.has(word):
		_recorded[word] = true
		_lines += "0 param %s %s\n" % [Controls.as_word(setting), Controls.as_word(text)]
	if otherwise is String or otherwise is StringName:
		return text
	text = {"true": "1", "false": "0"}.get(text, text)
	if otherwise is bool:
		return text != "0"
	if not text.is_valid_float():
		Rows.fail("the parameter %s is '%s', which is no number" % [setting, text])
	return text.to_int() if otherwise is int and text.is_valid_int() else text.to_float()


# Gives a parameter that is not set the value that live play has, so that it is recorded.
func set_live(setting: String, text: String) -> void:
	if not OS.has_environment("TICKTAPE_PARAM_" + _word_of(setting)):
		_values[_word_of(setting)] = text


func take_file(path: String) -> void:
	if not FileAccess.file_exists(path):
		return
	for line in FileAccess.get_file_as_string(path).split("\n", false):
		var word := line.get_slice(" ", 0)
		var text := line.get_slice(" ", 1).uri_file_decode()
		if _values.get(word, text) != text:
			_read.erase(word)
		_values[word] = text


func take_lines() -> String:
	var lines := _lines
	_lines = ""
	return lines


func warnings() -> Array[String]:
	var all: Array[String] = []
	for word in OS.get_environment("TICKTAPE_PARAMS").split(" ", false):
		if not _read.has(word):
			all.append("the parameter %s is set, but the game never read it" % word)
	return all


static func _word_of(setting: String) -> String:
	var word := ""
	for byte in setting.to_utf8_buffer():
		var is_kept := byte < 128 and ("_" + char(byte)).is_valid_ascii_identifier()
		word += char(byte).to_upper() if is_kept else "_"
	return word
