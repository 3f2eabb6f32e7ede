//! The letters of the chart's caption, five dots a side.

pub const SIDE: usize = 5;

const LETTERS: &str = "ABDEFGILNORTUW0126789.-";
const DOTS: [&str; SIDE] = [
    ".###. ####. ####. ##### ##### .#### .###. #.... #...# .###. ####. ##### #...# #...# .###. ..#.. ####. .###. ##### .###. .###. ..... .....",
    "#...# #...# #...# #.... #.... #.... ..#.. #.... ##..# #...# #...# ..#.. #...# #...# #..## .##.. ....# #.... ....# #...# #...# ..... .....",
    "##### ####. #...# ####. ####. #..## ..#.. #.... #.#.# #...# ####. ..#.. #...# #.#.# #.#.# ..#.. .###. ####. ...#. .###. .#### ..... .###.",
    "#...# #...# #...# #.... #.... #...# ..#.. #.... #..## #...# #..#. ..#.. #...# ##.## ##..# ..#.. #.... #...# ..#.. #...# ....# ..... .....",
    "#...# ####. ####. ##### #.... .###. .###. ##### #...# .###. #...# ..#.. .###. #...# .###. .###. ##### .###. ..#.. .###. .###. ..#.. .....",
];

/// Whether `text` has a dot here. Each letter is followed by an empty column.
pub fn has_dot(text: &str, x: usize, y: usize) -> bool {
    let letter = text.as_bytes().get(x / (SIDE + 1)).and_then(|&letter| LETTERS.bytes().position(|it| it == letter));
    letter.and_then(|letter| DOTS.get(y)?.as_bytes().get(letter * (SIDE + 1) + x % (SIDE + 1))) == Some(&b'#')
}
