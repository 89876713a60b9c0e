#include "cli/lsp/server.h"

#include "cli/lsp/connection.h"
#include "cli/lsp/features.h"
#include "cli/lsp/publisher.h"
#include "support/files.h"
#include "support/format.h"

namespace bsm::lsp {
namespace {

constexpr std::chrono::milliseconds kLeastIdleTimeBetweenLooks{1000};

using Feature = Json (*)(const Request&);

constexpr std::pair<std::string_view, Feature> kFeatures[] = {
#define BSM_FEATURE(method, function) {method, function},
#include "cli/lsp/features.def"
#undef BSM_FEATURE
};

Json capabilities(const Client& client) {
  constexpr int kIncremental = 2;
  return {
      {"positionEncoding", "utf-16"},
      {"textDocumentSync", {{"openClose", true}, {"change", kIncremental}, {"save", true}}},
      {"completionProvider", {{"triggerCharacters", {".", ":", "@"}}}},
      {"hoverProvider", true},
      {"inlayHintProvider", true},
      {"definitionProvider", true},
      {"referencesProvider", true},
      {"renameProvider", client.preparesRename ? Json{{"prepareProvider", true}} : Json(true)},
      {"documentSymbolProvider", true},
      {"workspaceSymbolProvider", true},
      {"codeActionProvider", {{"codeActionKinds", {"quickfix"}}}},
      {"documentFormattingProvider", true},
      {"semanticTokensProvider", {{"legend", semanticTokenLegend()}, {"full", true}}},
      {"workspace", {{"workspaceFolders", {{"supported", true}, {"changeNotifications", true}}}}},
  };
}

/// The life of a session, and the handling of each message in turn.
class Server {
public:
  explicit Server(const ProjectOptions& options) {
    session_.options = options;
    // It is for all that the editor opens, so a mod that tells its own game is not bound by it.
    session_.options.fallbackGame = std::exchange(session_.options.game, {});
    session_.load = [this](OpenProject& project) { load(project); };
  }

  bool run() {
    while (const std::optional<Json> message = receive()) {
      guarded(idOf(*message), [&] { handle(*message); });
      // Diagnostics wait for edits, which would outdate them, and for one request, such as a completion.
      const bool waits = message->contains("method") && message->contains("id")
                             ? connection_.hasNotification()
                             : connection_.hasMessage();
      if (phase_ == Phase::Serving && !waits)
        guarded({}, [&] { publish(); });
    }
    return phase_ == Phase::ShutDown;
  }

private:
  enum class Phase : uint8_t { New, Serving, ShutDown };

  /// Looks at the disk while it waits, and before the message is handled. That takes a small share of the
  /// time however large the projects are.
  std::optional<Json> receive() {
    while (connection_.staysQuietFor(
        std::max(kLeastIdleTimeBetweenLooks, std::chrono::ceil<std::chrono::milliseconds>(200 * lookTook_))))
      guarded({}, [&] {
        if (lookAtDisk())
          publish();
      });
    if (std::chrono::steady_clock::now() >= lookEnded_ + 50 * lookTook_)
      guarded({}, [&] { lookAtDisk(); });
    return connection_.receive();
  }

  bool lookAtDisk() {
    const auto began = std::chrono::steady_clock::now();
    const bool changed = phase_ == Phase::Serving && session_.lookAtDisk(client_.watchesFiles);
    lookEnded_ = std::chrono::steady_clock::now();
    lookTook_ = lookEnded_ - began;
    if (changed) {
      publisher_.noteChange();
      refreshOtherViews();
    }
    return changed;
  }

  void publish() {
    publisher_.publish(Publisher::Haste::Yes);
    if (publisher_.owesWarnings() && !connection_.hasMessage())
      publisher_.publish(Publisher::Haste::No);
  }

  /// No fault in one message ends the session.
  void guarded(const Json& id, llvm::function_ref<void()> work) {
    const auto fail = [&](ErrorCode code, const char* message) {
      if (!id.is_null() || code == ErrorCode::ParseError || code == ErrorCode::InvalidRequest)
        connection_.replyError(id, code, message);
      else
        connection_.notify("window/logMessage", {{"type", kErrorMessage}, {"message", message}});
    };
    try {
      work();
    } catch (const RequestError& error) {
      fail(error.code, error.what());
    } catch (const Json::exception& error) {
      fail(ErrorCode::InvalidParams, error.what());
    } catch (const std::exception& error) {
      fail(ErrorCode::RequestFailed, error.what());
    }
  }

  void handle(const Json& message) {
    if (message.is_discarded())
      throw RequestError(ErrorCode::ParseError, "the message is not JSON, or its Content-Length is wrong");
    const Json& method = optionalAt(message, "/method");
    if (method.is_null() && (message.contains("result") || message.contains("error")))
      return;
    const Json id = idOf(message);
    if (!method.is_string() || (id.is_null() && message.contains("id")))
      throw RequestError(ErrorCode::InvalidRequest,
                         "a message needs a `method`, and any `id` is a number or a string");
    const Json& params = optionalAt(message, "/params");
    if (!id.is_null())
      connection_.reply(id, answer(id, method, params));
    else if (phase_ == Phase::Serving)
      notice(method, params);
  }

  Json answer(const Json& id, const std::string& method, const Json& params) {
    if (phase_ == Phase::New && method == "initialize")
      return initialize(params);
    if (phase_ == Phase::New)
      throw RequestError(ErrorCode::ServerNotInitialized, "the first request must be `initialize`");
    if (phase_ == Phase::ShutDown || method == "initialize")
      throw RequestError(ErrorCode::InvalidRequest, formatted("it is too late for `{}`", method));
    if (method == "shutdown") {
      publisher_.publish(Publisher::Haste::No);
      phase_ = Phase::ShutDown;
      return {};
    }
    const auto* feature = std::ranges::find(kFeatures, method, &std::pair<std::string_view, Feature>::first);
    if (feature == std::end(kFeatures))
      throw RequestError(ErrorCode::MethodNotFound, formatted("there is no method `{}`", method));
    const auto stopIfCancelled = [&] {
      if (connection_.isCancelled(id))
        throw RequestError(ErrorCode::RequestCancelled, "the request was cancelled");
    };
    stopIfCancelled();
    return feature->second({session_, client_, params, stopIfCancelled});
  }

  Json initialize(const Json& params) {
    client_ = Client::from(optionalAt(params, "/capabilities"));
    if (const Json& game = optionalAt(params, "/initializationOptions/game");
        game.is_string() && !game.get<std::string>().empty())
      session_.options.fallbackGame = game;
    for (const Json& folder : optionalAt(params, "/workspaceFolders"))
      folders_.push_back(pathOfDocument(folder.at("uri")));
    if (const Json& root = optionalAt(params, "/rootUri"); folders_.empty() && root.is_string())
      folders_.push_back(pathOfDocument(root));
    phase_ = Phase::Serving;
    return {{"capabilities", capabilities(client_)},
            {"serverInfo", {{"name", "bsm"}, {"version", BSM_VERSION}}}};
  }

  void notice(const std::string& method, const Json& params) {
    if (method == "initialized") {
      watchFiles();
      for (const std::string& folder : folders_)
        session_.addFolder(folder);
    } else if (method == "workspace/didChangeWorkspaceFolders") {
      for (const Json& folder : params.at("event").at("added"))
        session_.addFolder(pathOfDocument(folder.at("uri")));
      for (const Json& folder : params.at("event").at("removed"))
        session_.removeFolder(pathOfDocument(folder.at("uri")));
    } else if (method == "workspace/didChangeWatchedFiles") {
      for (const Json& change : params.at("changes"))
        session_.changedOnDisk(pathOfDocument(change.at("uri")));
      refreshOtherViews();
    } else if (method.starts_with("textDocument/did")) {
      noticeDocument(method, params);
    } else {
      return;
    }
    publisher_.noteChange();
  }

  void noticeDocument(const std::string& method, const Json& params) {
    const Json& given = params.at("textDocument");
    const std::string path = pathOfDocument(given.at("uri"));
    if (method == "textDocument/didOpen") {
      Document document{given.at("uri"), given.at("version"), given.at("text")};
      document.lookForMark(path);
      session_.setDocument(path, std::move(document));
    } else if (!session_.documents().contains(path)) {
      throw RequestError(ErrorCode::InvalidParams, formatted("{} is not open", path));
    } else if (method == "textDocument/didChange") {
      Document document = session_.documents().at(path);
      document.version = given.at("version");
      for (const Json& edit : params.at("contentChanges"))
        document.change(edit);
      session_.setDocument(path, std::move(document));
    } else if (method == "textDocument/didSave") {
      Document document = session_.documents().at(path);
      document.lookForMark(path);
      session_.setDocument(path, std::move(document));
      session_.changedOnDisk(path);
      refreshOtherViews();
    } else if (method == "textDocument/didClose") {
      session_.setDocument(path, std::nullopt);
    }
  }

  void watchFiles() {
    // Everything, since a folder that is moved or deleted is reported only under its own name.
    const Json watchers = Json::array({{{"globPattern", "**/*"}}});
    const Json registration{{"id", "files"},
                            {"method", "workspace/didChangeWatchedFiles"},
                            {"registerOptions", {{"watchers", watchers}}}};
    if (client_.watchesFiles)
      connection_.request("client/registerCapability", {{"registrations", Json::array({registration})}});
  }

  /// An editor asks again by itself only about the file that is being typed in.
  void refreshOtherViews() {
    if (client_.refreshesHints)
      connection_.request("workspace/inlayHint/refresh", {});
    if (client_.refreshesTokens)
      connection_.request("workspace/semanticTokens/refresh", {});
  }

  void load(OpenProject& project) {
    const auto progress = [&](Json value) {
      if (client_.showsProgress)
        connection_.notify("$/progress", {{"token", project.root}, {"value", std::move(value)}});
    };
    if (client_.showsProgress)
      connection_.request("window/workDoneProgress/create", {{"token", project.root}});
    progress({{"kind", "begin"}, {"title", "Loading"}, {"message", project.root}});
    if (project.refresh())
      project.analysis();
    progress({{"kind", "end"}});
    publisher_.noteChange();
  }

  Connection connection_;
  Session session_;
  Publisher publisher_{connection_, session_};
  Phase phase_ = Phase::New;
  Client client_;
  std::vector<std::string> folders_;
  std::chrono::steady_clock::time_point lookEnded_;
  std::chrono::steady_clock::duration lookTook_{};
};

} // namespace

bool serve(const ProjectOptions& options) { return Server(options).run(); }

} // namespace bsm::lsp
