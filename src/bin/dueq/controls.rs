//! How a queue's pause and limit are shown.

use crate::rate::Rate;
use crate::{text, when};
use dueq::{Pause, RateLimit};
use serde_json::{Value, json};

pub type Controls = (Option<Pause>, Option<RateLimit>);

pub fn as_text((pause, limit): Controls) -> [Option<String>; 2] {
    let pause = pause.map(|pause| match pause {
        Pause::Until(time) => format!("until {}", when::show_time(time)),
        Pause::UntilResumed => "until resumed".into(),
    });
    [pause, limit.map(|limit| Rate(Some(limit)).to_string())]
}

pub fn add_to_json(mut object: Value, (pause, limit): Controls) -> Value {
    object["paused"] = pause.is_some().into();
    object["paused_until_unix_ms"] =
        if let Some(Pause::Until(time)) = pause { time.into() } else { Value::Null };
    object["limit"] = limit
        .map(|limit| json!({ "count": limit.count, "per_ms": limit.per.as_millis() as u64 }))
        .into();
    object
}

/// Says why a message that is ready may not be delivered.
pub fn tell(controls: Controls) {
    let [pause, limit] = as_text(controls);
    pause.inspect(|pause| text::tell(&format!("the queue is paused {pause}")));
    limit.inspect(|limit| text::tell(&format!("the queue is limited to {limit}")));
}
