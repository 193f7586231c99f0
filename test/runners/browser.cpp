#include "runners/browser.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cctype>
#include <csignal>
#include <utility>

#include "runners/runner.hpp"

namespace shale::test {
namespace {

std::vector<std::string> browser_command(const std::string& program, const std::string& profile) {
  std::vector<std::string> command{program,
                                   "--headless",
                                   "--remote-debugging-pipe",
                                   "--user-data-dir=" + profile,
                                   "--use-angle=swiftshader",
                                   "--enable-unsafe-swiftshader",
                                   "--enable-unsafe-webgpu",
                                   "--use-webgpu-adapter=swiftshader",
                                   "--disable-gpu-watchdog",
                                   "--disable-gpu-shader-disk-cache",
                                   "--no-first-run",
                                   "--no-startup-window",
                                   "--disable-quic",
                                   "--disable-background-networking",
                                   "--disable-component-update",
                                   "--disable-sync",
                                   "--no-proxy-server",
                                   "--host-resolver-rules=MAP * ~NOTFOUND"};
  if (geteuid() == 0) command.emplace_back("--no-sandbox");  // it will not start as root otherwise
  return command;
}

std::string url_of(const std::filesystem::path& file) {
  std::string url = "file://";
  for (const char letter : std::filesystem::absolute(file).string()) {
    const auto byte = static_cast<unsigned char>(letter);
    constexpr std::string_view digits = "0123456789ABCDEF";
    if (letter == '/' || letter == '.' || std::isalnum(byte) != 0) {
      url += letter;
    } else {
      url += {'%', digits[byte / 16U], digits[byte % 16U]};
    }
  }
  return url;
}

}  // namespace

Browser::Browser(const std::string& program) {
  std::vector<std::string> command = browser_command(program, folder_ / "profile");
  std::vector<char*> arguments(command.size() + 1);
  std::ranges::transform(command, arguments.begin(), [](std::string& word) { return word.data(); });
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
    throw DriverError("cannot make a channel to the browser");
  // Chromium reads commands from descriptor 3, and answers on 4.
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], 3);
  posix_spawn_file_actions_adddup2(&actions, ends[1], 4);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, (folder_ / "log").c_str(),
                                   O_WRONLY | O_CREAT, 0600);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  // In a process group of its own, which the destructor can end as a whole.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawnattr_setpgroup(&attributes, 0);
  const int failure =
      posix_spawnp(&process_, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  channel_ = ends[0];
  if (failure == 0) return;
  close(channel_);
  throw DriverError("cannot run " + program);
}

Browser::~Browser() {
  close(channel_);
  kill(process_, SIGTERM);
  // A GPU process that has hung outlives the browser. Until that is reaped, its id is not reused.
  siginfo_t ending;
  waitid(P_PID, static_cast<id_t>(process_), &ending, WEXITED | WNOWAIT);
  kill(-process_, SIGKILL);
  waitpid(process_, nullptr, 0);
}

void Browser::open(const std::filesystem::path& file, const std::string& query) {
  for (const char* events : {"Page.enable", "Runtime.enable", "Log.enable"}) command(events);
  has_loaded_ = false;
  const nlohmann::json outcome = command("Page.navigate", {{"url", url_of(file) + query}});
  if (outcome.contains("errorText")) throw DriverError("cannot open " + file.string());
  while (!has_loaded_) hear(receive());
}

void Browser::go_back() {
  const nlohmann::json history = command("Page.getNavigationHistory");
  const std::size_t present = history.at("currentIndex");
  has_loaded_ = false;
  command("Page.navigateToHistoryEntry",
          {{"entryId", history.at("entries").at(present - 1).at("id")}});
  while (!has_loaded_) hear(receive());
}

std::vector<std::string> Browser::take_console() { return std::exchange(console_, {}); }

nlohmann::json Browser::command(const char* method, nlohmann::json parameters) {
  if (page_.empty()) open_page();
  return call(method, std::move(parameters));
}

nlohmann::json Browser::evaluate(const std::string& script) {
  nlohmann::json outcome =
      command("Runtime.evaluate",
              {{"expression", script}, {"returnByValue", true}, {"awaitPromise", true}});
  if (outcome.contains("exceptionDetails"))
    throw DriverError(
        outcome["exceptionDetails"]["exception"].value("description", outcome.dump()));
  return std::move(outcome["result"]["value"]);
}

void Browser::open_page() {
  const nlohmann::json page = call("Target.createTarget", {{"url", "about:blank"}});
  page_ = call("Target.attachToTarget", {{"targetId", page.at("targetId")}, {"flatten", true}})
              .at("sessionId");
}

nlohmann::json Browser::call(const char* method, nlohmann::json parameters) {
  nlohmann::json request{{"id", ++calls_}, {"method", method}, {"params", std::move(parameters)}};
  if (!page_.empty()) request["sessionId"] = page_;
  const std::string message = request.dump() + '\0';
  for (std::string_view rest = message; !rest.empty();) {
    const ssize_t sent = send(channel_, rest.data(), rest.size(), MSG_NOSIGNAL);
    if (sent < 0) fail("has ended");
    rest.remove_prefix(static_cast<std::size_t>(sent));
  }
  while (true) {
    nlohmann::json reply = receive();
    hear(reply);
    if (reply.value("id", 0) != calls_) continue;
    if (reply.contains("error")) fail("refused " + std::string(method) + ": " + reply.dump());
    return std::move(reply["result"]);
  }
}

void Browser::hear(const nlohmann::json& message) {
  const std::string event = message.value("method", "");
  if (event == "Inspector.targetCrashed") fail("has lost its page");
  if (event == "Page.loadEventFired") has_loaded_ = true;
  if (event == "Log.entryAdded" || event == "Runtime.consoleAPICalled" ||
      event == "Runtime.exceptionThrown")
    console_.push_back(message.at("params").dump());
}

nlohmann::json Browser::receive() {
  constexpr int patience_ms = 120'000;
  while (unread_.find('\0') == std::string::npos) {
    pollfd readable{channel_, POLLIN, 0};
    if (poll(&readable, 1, patience_ms) != 1) fail("has hung");
    char bytes[1 << 16];
    const ssize_t count = recv(channel_, bytes, sizeof bytes, 0);
    if (count <= 0) fail("has ended");
    unread_.append(bytes, static_cast<std::size_t>(count));
  }
  const std::size_t end = unread_.find('\0');
  nlohmann::json message = nlohmann::json::parse(unread_.substr(0, end));
  unread_.erase(0, end + 1);
  return message;
}

void Browser::fail(const std::string& how) {
  // Later calls then fail at once, and do not each wait for an answer.
  shutdown(channel_, SHUT_RDWR);
  throw DriverError("the browser " + how + "\n" + read_text(folder_ / "log"));
}

}  // namespace shale::test
