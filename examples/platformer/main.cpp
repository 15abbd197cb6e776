#include <ticktape/cli.hpp>

#include "platformer.hpp"

int main(int argc, char** argv) {
    return ticktape::run_command_line<Platformer>(argc, argv);
}
