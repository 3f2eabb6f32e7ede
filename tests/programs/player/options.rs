//! The command line.

use std::sync::LazyLock;

static WORDS: LazyLock<Vec<String>> = LazyLock::new(|| std::env::args().skip(1).collect());

pub fn has(word: &str) -> bool {
    WORDS.iter().any(|it| it == word)
}

pub fn value(key: &str) -> Option<&'static str> {
    WORDS.iter().rev().find_map(|word| word.strip_prefix(key)?.strip_prefix('='))
}

pub fn number(key: &str, default: u32) -> u32 {
    value(key).map_or(default, |it| it.parse().unwrap())
}

pub fn extent() -> ash::vk::Extent2D {
    ash::vk::Extent2D { width: number("width", 64), height: number("height", 64) }
}

pub fn spirv(key: &str) -> Vec<u32> {
    ash::util::read_spv(&mut std::fs::File::open(value(key).expect(key)).unwrap()).unwrap()
}
