// Writes scattered words into a table. An entry is a place there, and then the words that go to it.

#import shared/Scatter

var<uniform> scatter: Scatter;
var<storage> entries: array<u32>;
var<storage, read_write> table: array<u32>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    if id.x < scatter.words {
        let entry = id.x / scatter.entry_words * (1u + scatter.entry_words);
        let word = id.x % scatter.entry_words;
        table[entries[entry] + word] = entries[entry + 1u + word];
    }
}
