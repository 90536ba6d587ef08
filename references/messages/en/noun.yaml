# One, and any other number.
task: [task, tasks]
wave: [wave, waves]
file: [file, files]
byte: [byte, bytes]
rejection: [rejection, rejections]
agent call: [agent call, agent calls]
minor finding: [minor finding, minor findings]
