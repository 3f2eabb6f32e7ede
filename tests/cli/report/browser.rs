//! Headless Chromium, driven over its debugging pipe.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use base64::Engine;
use serde_json::{Value, json};

use crate::support::{folder, skip};

pub const WIDE: u32 = 1280;
const IS_READY: &str = "document.querySelector('main')?.ariaBusy == 'false'";
const PATIENCE: Duration = Duration::from_secs(90);
const FLAGS: &str = "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \
    --disable-component-update --disable-sync --disable-dev-shm-usage --remote-debugging-pipe";

pub struct Browser {
    process: Child,
    messages: Receiver<Value>,
    session: Option<Value>,
    sent: u64,
    /// Every address that a page asked for.
    pub requests: Vec<String>,
    profile: tempfile::TempDir,
}

impl Browser {
    /// `None` after saying that the test is skipped.
    pub fn start() -> Option<Self> {
        let names = ["chromium", "chromium-browser", "google-chrome"];
        let Some(program) = names.iter().find_map(|name| which::which(name).ok()) else {
            skip("chromium is missing; scripts/test installs it");
            return None;
        };
        let profile = folder();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        let mut process = Command::new("sh")
            .args(["-c", r#"exec "$0" "$@" 3<&0 4>&1 </dev/null >&2"#])
            .arg(program)
            .args(FLAGS.split_whitespace().chain(is_root.then_some("--no-sandbox")))
            .arg(format!("--user-data-dir={}", profile.path().display()))
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(std::fs::File::create(profile.path().join("log")).unwrap())
            .spawn()
            .unwrap();
        let (sender, messages) = channel();
        let pipe = BufReader::new(process.stdout.take().unwrap()).split(0).map_while(Result::ok);
        std::thread::spawn(move || { pipe }.try_for_each(|bytes| sender.send(serde_json::from_slice(&bytes).unwrap())));
        let mut browser = Self { process, messages, session: None, sent: 0, requests: Vec::new(), profile };
        let target = browser.call("Target.createTarget", json!({"url": "about:blank"}))["targetId"].take();
        let attach = json!({"targetId": target, "flatten": true});
        browser.session = Some(browser.call("Target.attachToTarget", attach)["sessionId"].take());
        browser.call("Runtime.enable", json!({}));
        browser.call("Network.enable", json!({}));
        browser.call("Emulation.setFocusEmulationEnabled", json!({"enabled": true}));
        browser.call(
            "Browser.grantPermissions",
            json!({"permissions": ["clipboardReadWrite", "clipboardSanitizedWrite"]}),
        );
        browser.resize(WIDE);
        Some(browser)
    }

    pub fn resize(&mut self, width: u32) {
        let screen = json!({"width": width, "height": 1000, "deviceScaleFactor": 1, "mobile": false});
        self.call("Emulation.setDeviceMetricsOverride", screen);
    }

    fn call(&mut self, method: &str, params: Value) -> Value {
        self.sent += 1;
        let mut request = json!({"id": self.sent, "method": method, "params": params});
        if let Some(session) = &self.session {
            request["sessionId"] = session.clone();
        }
        let _ = write!(self.process.stdin.as_mut().unwrap(), "{request}\0");
        loop {
            let mut message = self.messages.recv_timeout(PATIENCE).unwrap_or_else(|_| {
                panic!("no answer to {method}:\n{}", std::fs::read_to_string(self.profile.path().join("log")).unwrap())
            });
            assert!(message["method"] != "Runtime.exceptionThrown" && message["error"].is_null(), "{message}");
            self.requests.extend(message["params"]["request"]["url"].as_str().map(str::to_owned));
            if message["id"] == self.sent {
                return message["result"].take();
            }
        }
    }

    pub fn evaluate(&mut self, expression: &str) -> Value {
        let request = json!({"expression": expression, "returnByValue": true, "awaitPromise": true});
        let mut answer = self.call("Runtime.evaluate", request);
        assert!(answer["exceptionDetails"].is_null(), "{expression}: {answer}");
        answer["result"]["value"].take()
    }

    pub fn wait_until(&mut self, condition: &str) {
        let start = Instant::now();
        while self.evaluate(&format!("Boolean({condition})")) != true {
            assert!(start.elapsed() < PATIENCE, "gave up on {condition}: {:?}", self.texts("main"));
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    pub fn open(&mut self, results: &Path) {
        self.load(results, IS_READY);
    }

    fn load(&mut self, results: &Path, is_ready: &str) {
        self.evaluate("window.isOld = true");
        self.call("Page.navigate", json!({"url": format!("file://{}/index.html", results.display())}));
        self.wait_until(&format!("!window.isOld && {is_ready}"));
    }

    pub fn reload(&mut self) {
        self.evaluate("window.isOld = true");
        self.call("Page.reload", json!({}));
        self.wait_until(&format!("!window.isOld && {IS_READY}"));
    }

    /// Opens a page with its scripts blocked, and lets `look` at it.
    pub fn without_scripts(&mut self, results: &Path, look: impl FnOnce(&mut Self)) {
        self.call("Emulation.setScriptExecutionDisabled", json!({"value": true}));
        self.load(results, "document.readyState == 'complete'");
        assert_eq!(self.evaluate("document.querySelector('main').ariaBusy"), Value::Null);
        look(self);
        self.call("Emulation.setScriptExecutionDisabled", json!({"value": false}));
    }

    /// `scheme` is `light` or `dark`.
    pub fn prefer(&mut self, scheme: &str) {
        let features = json!([{"name": "prefers-color-scheme", "value": scheme}]);
        self.call("Emulation.setEmulatedMedia", json!({"features": features}));
    }

    /// Moves the focus to a link, presses Enter, and waits for the next view.
    pub fn follow(&mut self, link: &str) {
        self.evaluate(&format!("document.querySelector('main').ariaBusy = null; {}.focus()", element(link)));
        self.press("Enter");
        self.wait_until("document.querySelector('main').ariaBusy == 'false'");
    }

    /// Runs a script that leads to another view, and waits for that.
    pub fn navigate(&mut self, script: &str) {
        self.evaluate(&format!("document.querySelector('main').ariaBusy = null; {script}"));
        self.wait_until("document.querySelector('main').ariaBusy == 'false'");
    }

    /// Types what follows `#` in the address.
    pub fn go_to(&mut self, fragment: &str) {
        self.navigate(&format!("location.hash = {}", json!(fragment)));
    }

    /// Moves the focus to a button, and presses Enter.
    pub fn push(&mut self, button: &str) {
        self.evaluate(&format!("{}.focus()", element(button)));
        self.press("Enter");
    }

    pub fn press(&mut self, key: &str) {
        let (text, code) = match key {
            "Enter" => ("\r", 13),
            "Tab" => ("", 9),
            _ => (if key.len() == 1 { key } else { "" }, 0),
        };
        let event = json!({"type": "keyDown", "key": key, "text": text, "windowsVirtualKeyCode": code});
        self.call("Input.dispatchKeyEvent", event);
    }

    pub fn click_at(&mut self, selector: &str, across: f64, down: f64) {
        let place = self.point_at(selector, across, down);
        for kind in ["mousePressed", "mouseReleased"] {
            let event = json!({"type": kind, "x": place[0], "y": place[1], "button": "left", "clickCount": 1});
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    /// `across` and `down` are shares of the element's size. Returns the place in the window.
    pub fn point_at(&mut self, selector: &str, across: f64, down: f64) -> Value {
        let element = element(selector);
        let place = self.evaluate(&format!(
            "{element}.scrollIntoView({{block: 'center'}}); var box = {element}.getBoundingClientRect();
             [box.left + box.width * {across}, box.top + box.height * {down}]"
        ));
        self.call("Input.dispatchMouseEvent", json!({"type": "mouseMoved", "x": place[0], "y": place[1]}));
        // The page gets a move only with its next frame.
        self.evaluate("new Promise(requestAnimationFrame)");
        place
    }

    pub fn texts(&mut self, selector: &str) -> Vec<String> {
        let all = format!(
            "Array.from(document.querySelectorAll({}), it => it.innerText.replaceAll('\\xa0', ' '))",
            json!(selector)
        );
        serde_json::from_value(self.evaluate(&all)).unwrap()
    }

    #[track_caller]
    pub fn shows(&mut self, selector: &str, text: &str) {
        let texts = self.texts(selector);
        assert!(texts.iter().any(|shown| shown.contains(text)), "no `{text}` in {selector}: {texts:?}");
    }

    /// Leaves a picture in Cargo's `tmp` folder, for people to look at.
    pub fn screenshot(&mut self, name: &str) {
        let height = self.evaluate("Math.min(document.documentElement.scrollHeight, 2200)");
        let clip = json!({"x": 0, "y": 0, "width": self.evaluate("innerWidth"), "height": height, "scale": 1});
        let shot = self.call("Page.captureScreenshot", json!({"clip": clip, "captureBeyondViewport": true}));
        let png = base64::prelude::BASE64_STANDARD.decode(shot["data"].as_str().unwrap()).unwrap();
        std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}.png")), png).unwrap();
    }
}

fn element(selector: &str) -> String {
    format!("document.querySelector({})", json!(selector))
}

impl Drop for Browser {
    /// Chromium ends when its pipe closes.
    fn drop(&mut self) {
        drop(self.process.stdin.take());
        if !matches!(wait_timeout::ChildExt::wait_timeout(&mut self.process, Duration::from_secs(10)), Ok(Some(_))) {
            let _ = self.process.kill();
        }
    }
}
