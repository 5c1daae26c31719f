cmake_minimum_required(VERSION 3.21)
project(embed C)

find_package(tinyhlo REQUIRED)
add_executable(call call.c)
target_link_libraries(call PRIVATE tinyhlo::tinyhlo)

add_executable(decode decode.c)
target_link_libraries(decode PRIVATE tinyhlo::tinyhlo pthread)

add_executable(sentence sentence.c)
target_link_libraries(sentence PRIVATE tinyhlo::tinyhlo)
