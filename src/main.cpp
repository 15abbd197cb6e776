#include <ticktape/cli.hpp>

int main(int argc, char** argv) {
    return ticktape::run_command_line(argc, argv, ticktape::builtin_models());
}
