#[derive(Clone, Copy)]
struct Name(&'static str);

fn upload(stream: &hipprim::Stream) {
    let _ = stream.upload(&[Name("a")]);
}

fn main() {}
