//! The embedded copies must follow these folders, which cargo cannot see through `include_dir!`.

fn main() {
    println!("cargo::rerun-if-changed=shaders");
    println!("cargo::rerun-if-changed=presets");
}
