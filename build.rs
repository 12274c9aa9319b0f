//! `include_dir!` does not notice files that are added to the folders it embeds.

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=scenes");
}
