// Iterations so far, of all loops together.
var<private> guard_spent: u32;
// The loop that ran longest: its iterations, then its number in the low LOOP_BITS.
var<private> guard_suspect: u32;
var<private> guard_stopped: bool;
var<private> guard_discarded: bool;

// Once one invocation has been stopped the picture is void, so the rest skip their loops.
fn guard_begin() -> u32 {
    let reported = atomicLoad(&inspect_log.runaway);
    guard_spent = select(0u, LOOP_LIMIT, reported > ALL_WELL);
    return reported;
}

// A software driver also runs the pixels just outside a triangle, and gives them 0 for all that they read. They would
// loop on along every edge, so they run their loops only if a covered pixel of their 2x2 quad needs them for derivatives.
fn guard_follow_quad(reported: u32) {
    let runs = f32(reported == ALL_WELL);
    let row_runs = runs + abs(dpdxFine(runs));
    guard_spent = select(LOOP_LIMIT, 0u, row_runs + abs(dpdyFine(row_runs)) > 0.0);
}

fn guard_enter() -> u32 {
    return guard_spent;
}

fn guard_count() -> bool {
    guard_spent += 1u;
    return guard_spent > LOOP_LIMIT;
}

// Inner loops are left first. An outer one takes the blame from them only if it ran twice as long.
fn guard_leave(entered: u32, number: u32) {
    let suspect = (min(guard_spent - entered, LOOP_LIMIT) << LOOP_BITS) | number;
    guard_suspect = select(guard_suspect, suspect, suspect / 2u > guard_suspect);
}

fn guard_settle() {
    guard_stopped |= !guard_discarded & (guard_spent > LOOP_LIMIT);
}

// The fragment runs on, but skips its loops, which may rely on its being gone.
fn guard_discard_later() {
    guard_settle();
    guard_discarded = true;
    guard_spent = LOOP_LIMIT;
}

fn guard_discard() {
    if guard_discarded {
        discard;
    }
}

// A driver that has used up its own allowance runs every later loop once. This one should run twice, which the
// compiler cannot know: it has not seen that the top bit of `reported` is always clear.
fn guard_check_driver(reported: u32) {
    var turns = 0u;
    while turns < 2u + (reported >> 31u) {
        turns += 1u;
    }
    guard_stopped |= turns < 2u;
}

fn guard_report(reported: u32) {
    guard_settle();
    if guard_stopped & (reported == ALL_WELL) {
        atomicMax(&inspect_log.runaway, max(guard_suspect, 1u << LOOP_BITS));
    }
}
