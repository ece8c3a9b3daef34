// Requests and translations as bytes, for the socket between the simulator and the translator and
// for the cache. Both ends are of one build, so structs travel as they lie in memory.
#pragma once

#include "simx/translation/Translation.h"

#include <optional>
#include <string_view>

namespace vx::simx::jit {

std::string encode(const Request &request);
std::string encode(const Translation &translation);

/// Nothing if the bytes are cut short or damaged.
std::optional<Request> decodeRequest(std::string_view bytes);
std::optional<Translation> decodeTranslation(std::string_view bytes);

/// These fail once the other end has gone.
bool sendMessage(int socket, std::string_view bytes);
std::optional<std::string> receiveMessage(int socket);

} // namespace vx::simx::jit
