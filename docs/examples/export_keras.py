"""Exports a Keras model, with its weights, for any batch size."""
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from tensorflow.python.framework.convert_to_constants import convert_variables_to_constants_v2

model = keras.Sequential([
    keras.Input((10, 3)),
    keras.layers.Conv1D(8, 3, activation="relu"),
    keras.layers.LSTM(8),
    keras.layers.Dense(2, activation="softmax"),
])
x = np.linspace(0, 1, 60, dtype=np.float32).reshape(2, 10, 3)
np.save("x.npy", x)
print(model(x).numpy())

function = tf.function(model).get_concrete_function(tf.TensorSpec([None, 10, 3]))
frozen = convert_variables_to_constants_v2(function, lower_control_flow=False)
Path("model.mlir").write_text(tf.mlir.experimental.convert_function(frozen), encoding="utf-8")
