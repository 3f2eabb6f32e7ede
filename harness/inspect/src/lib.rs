//! Turns a user's shader, screenshot or player into results and cures.

pub mod check;
pub mod clip;
pub mod diagnose;
mod ffmpeg;
mod frame_file;
pub mod lint;
pub mod play;
