#pragma once

#include <poll.h>
#include <termios.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "src/cli/terminal.h"

namespace candor {

// The whole terminal, if there is one, given back as it was.
class Screen {
 public:
  Screen()
      : is_terminal_(TerminalRows() > 0),
        has_keys_(is_terminal_ && tcgetattr(STDIN_FILENO, &modes_) == 0) {
    if (is_terminal_) Print("\x1b[?1049h\x1b[?25l");
    termios raw = modes_;
    raw.c_lflag &= ~(ICANON | ECHO);
    raw.c_cc[VSUSP] = _POSIX_VDISABLE;  // it would leave the terminal as we have set it
    if (has_keys_) tcsetattr(STDIN_FILENO, TCSANOW, &raw);
  }
  ~Screen() {
    if (has_keys_) tcsetattr(STDIN_FILENO, TCSANOW, &modes_);
    if (is_terminal_) std::fputs("\x1b[?25h\x1b[?1049l", stdout);
    std::fflush(stdout);
  }
  Screen(const Screen&) = delete;
  Screen& operator=(const Screen&) = delete;

  void Show(std::string_view text) const {
    if (is_terminal_) {
      Print("\x1b[H\x1b[J");
      size_t end = 0;
      for (int row = 1; row < TerminalRows() && end < text.size(); ++row)
        end = std::min(text.find('\n', end), text.size() - 1) + 1;
      text = text.substr(0, end);
    }
    Print(text);
    if (!is_terminal_) Print("\n");
    FlushOutput();
  }

  // Zero if none comes in that time.
  char AwaitKey(std::chrono::milliseconds time) const {
    pollfd keys{has_keys_ ? STDIN_FILENO : -1, POLLIN, 0};
    char key = 0;
    if (poll(&keys, 1, static_cast<int>(time.count())) == 1 && read(STDIN_FILENO, &key, 1) != 1)
      return 'q';
    // The rest of a function key's sequence would read as other keys.
    if (key == '\x1b') tcflush(STDIN_FILENO, TCIFLUSH);
    return key;
  }

 private:
  termios modes_{};
  const bool is_terminal_;
  const bool has_keys_;
};

}  // namespace candor
