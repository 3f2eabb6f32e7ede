//! The built-in files are embedded by folder, and Cargo cannot see that by itself.

fn main() {
    for folder in ["cases", "golden", "ci"] {
        println!("cargo::rerun-if-changed={folder}");
    }
}
