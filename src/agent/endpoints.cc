#include "src/agent/endpoints.h"

#include <fmt/format.h>

#include <algorithm>

#include "src/analysis/edit/edit.h"
#include "src/formats/ledger_metrics.h"
#include "src/formats/pprof/write_pprof.h"
#include "src/options/quantities.h"
#include "src/options/text.h"
#include "src/output/output.h"

namespace candor {
namespace {

constexpr std::string_view kPlainText = "text/plain; charset=utf-8";
constexpr std::string_view kHtmlText = "text/html; charset=utf-8";
constexpr std::string_view kPprofFolder = "/debug/pprof/";

std::string_view RouteOf(const EventInfo& info) {
  return info.pprof_route.empty() ? info.name : info.pprof_route;
}

// A browser gets links.
std::string Index(bool is_for_browser) {
  std::string text;
  const auto add = [&](std::string_view path, std::string_view what) {
    text += is_for_browser ? fmt::format("<li><a href=\"../..{0}\">{0}</a>: {1}\n", path, what)
                           : fmt::format("{:<32} {}\n", path, what);
  };
  add("/", "The flame graph");
  add("/otlp", "Every event since the start, for OpenTelemetry");
  add("/metrics", "The ledger, for Prometheus");
  for (const EventInfo& info : kEvents) {
    const bool is_timed = info.IsPeriodic();
    add(fmt::format("{}{}{}", kPprofFolder, RouteOf(info), is_timed ? "?seconds=30" : ""),
        fmt::format("{}{}", info.title, is_timed || info.IsGauge() ? "" : " since the start"));
  }
  if (!is_for_browser) return HttpReply(kPlainText, text);
  return HttpReply(kHtmlText, "<!doctype html><title>Candor</title><ul>\n" + text + "</ul>\n");
}

template <typename Parser>
auto Parameter(const HttpRequest& request, const char* name, Parser parse)
    -> std::optional<decltype(parse(""))> {
  const auto found = request.query.find(name);
  if (found == request.query.end()) return std::nullopt;
  try {
    return parse(found->second);
  } catch (const std::invalid_argument& error) {
    throw Refusal(ErrorCode::kBadOption,
                  Quoted(found->first + "=" + found->second) + ": " + error.what());
  }
}

template <typename Action>
std::optional<std::string> OrRefusal(Action action) {
  try {
    return action();
  } catch (const HttpRefusal& refusal) {
    return HttpReply(refusal);
  } catch (const std::exception& error) {
    return HttpReply(HttpRefusal(error));
  }
}

}  // namespace

std::optional<std::string> Endpoints::Answer(const Server::Request& request) {
  return OrRefusal([&] {
    if (request.is_from_stranger) throw Refusal(ErrorCode::kDenied, std::string(kNotForStrangers));
    return Route(AdmitHttp(request.text, token_), request.client);
  });
}

std::optional<std::string> Endpoints::Route(const HttpRequest& request, Server::ClientId client) {
  if (request.path == "/") return Page(request);
  if (request.path == "/otlp") return Otlp(request);
  if (request.path == "/metrics") return Metrics();
  for (const EventInfo& info : kEvents) {
    if (request.path == std::string(kPprofFolder).append(RouteOf(info)))
      return Pprof(request, info.event, client);
  }
  if (request.path == kPprofFolder || request.path + '/' == kPprofFolder)
    return Index(request.wants_html);
  throw HttpRefusal(404, ErrorCode::kBadOption,
                    "there is no " + Quoted(request.path) + "; /debug/pprof/ lists what there is");
}

std::string Endpoints::Metrics() {
  Recording* const recording = session_.Started();
  return HttpReply("text/plain; version=0.0.4; charset=utf-8",
                   recording == nullptr
                       ? LedgerMetrics({}, false, false)
                       : LedgerMetrics(recording->TheLedger(), recording->IsRunning(),
                                       recording->FailsToWrite()));
}

std::string Endpoints::Otlp(const HttpRequest& request) {
  const Query query{.last = Parameter(request, "last", ParseDuration)};
  const Profile profile = session_.StartedWith({}).Samples().Snapshot(query);
  return HttpDownload("profiles.otlp",
                      ProfileAsReply(profile, {Format::kOtlp, {}, EventsOf(profile.ledger)}));
}

std::string Endpoints::Page(const HttpRequest& request) {
  Query query{.last = Parameter(request, "last", ParseDuration)};
  if (!query.last) query.last = Parameter(request, "seconds", ParseDuration);
  Recording& recording = session_.StartedWith({});
  const Options& options = recording.TheOptions();
  if (!query.last) query.last = options.window;
  const Profile profile = recording.Samples().Snapshot(query);
  const Output page{.format = Format::kHtml,
                    .view = options.view,
                    .events = EventsOf(profile.ledger),
                    .is_live = true};
  return HttpReply(kHtmlText, ProfileAsReply(profile, page));
}

std::optional<std::string> Endpoints::Pprof(const HttpRequest& request, Event event,
                                            Server::ClientId client) {
  const auto last = Parameter(request, "last", ParseDuration);
  std::optional<int> seconds = Parameter(request, "seconds", [](std::string_view text) {
    return ParseInteger(text, 1, kMostSeconds);
  });
  if (last && seconds) throw Refusal(ErrorCode::kBadOption, "give 'seconds' or 'last', not both");
  // As in Go, those of time take 30 s unless told, and the others are of all the time so far.
  if (!last && !seconds && InfoOf(event).IsPeriodic()) seconds = 30;
  if (!seconds) {
    Recording& recording = session_.StartedWith({event});
    Order order = OrderFor(request, event, recording);
    order.is_cumulative = !last;
    return Deliver(order,
                   recording.Samples().Snapshot(
                       {.detail = Query::Detail::kStacks, .events = order.events, .last = last}),
                   recording);
  }
  if (request.may_be_foreign) {
    throw Refusal(ErrorCode::kDenied,
                  "this browser does not say which site is asking, so it cannot start a "
                  "profile; use pprof or curl");
  }
  if (timed_.size() >= kMostTimedRequests)
    throw Refusal(ErrorCode::kBusy, "16 profiles are being taken already");
  std::unique_ptr<Session::Watch> watch = session_.BeginWatch(event);
  timed_.push_back({client, OrderFor(request, event, watch->Watched()), std::move(watch),
                    Session::Clock::now() + std::chrono::seconds(*seconds)});
  return std::nullopt;
}

Endpoints::Order Endpoints::OrderFor(const HttpRequest& request, Event event,
                                     const Recording& recording) {
  const auto is_on = [&](const char* name) {
    return request.query.contains(name) && request.query.at(name) != "0";
  };
  Order order{{event}, is_on("threads"), is_on("debug")};
  const std::optional<Event> partner = PartnerOf(event);
  if (partner && recording.Holds(*partner)) order.events.push_back(*partner);
  return order;
}

std::string Endpoints::Deliver(const Order& order, Profile profile, const Recording& recording) {
  if (order.is_text)
    return HttpReply(kPlainText, ProfileAsReply(profile, {Format::kText, {}, order.events}));
  // Collectors make a series of each label's value.
  if (!order.keeps_threads) profile = WithoutThreads(profile);
  // As Go gives them. Parca takes a profile that has a duration for a difference.
  if (order.is_cumulative) profile.ledger.duration_ns = 0;
  const std::chrono::nanoseconds end = recording.Until().time_since_epoch();
  profile.timeline.start_ns = end.count() - profile.ledger.duration_ns;
  std::string body;
  const Sink out = [&](std::string_view part) { body += part; };
  if (order.events.size() > 1) {
    WriteHeapPprof(profile, order.events.front(), out);
  } else {
    WritePprof(profile, order.events.front(), out);
  }
  return HttpDownload(std::string(InfoOf(order.events.front()).name) + ".pb.gz", std::move(body));
}

void Endpoints::Tick(Session::Clock::time_point now) {
  timed_.remove_if([&](const Timed& timed) {
    const bool is_awaited = server_.IsWaiting(timed.client);
    const Recording& recording = timed.watch->Watched();
    if (is_awaited && now < timed.due && recording.IsRunning()) return false;
    const auto deliver = [&] {
      return Deliver(timed.order, timed.watch->Snapshot(timed.order.events), recording);
    };
    if (is_awaited) server_.Answer(timed.client, OrRefusal(deliver).value_or(""));
    return true;
  });
}

std::optional<Session::Clock::time_point> Endpoints::NextDue() const {
  if (timed_.empty()) return std::nullopt;
  return std::ranges::min_element(timed_, {}, &Timed::due)->due;
}

}  // namespace candor
