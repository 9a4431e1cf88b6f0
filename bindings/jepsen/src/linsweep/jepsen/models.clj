(ns linsweep.jepsen.models
  "Finds the linsweep model that stands for a test's :model."
  (:import (java.io File)))

(set! *warn-on-reflection* true)

(def ^:private knossos-models
  "For each class, linsweep's name and a function from an instance to its state. A subclass or another model
  may have the same fields and other rules, so only the class itself counts."
  {"knossos.model.Register"       ["register" :value]
   "knossos.model.CASRegister"    ["cas-register" :value]
   "knossos.model.Mutex"          ["mutex" (comp boolean :locked?)]
   "knossos.model.MultiRegister"  ["multi-register" #(into {} %)]
   "knossos.model.Set"            ["set" :s]
   "knossos.model.UnorderedQueue" ["unordered-queue" (comp vec seq :pending)]
   "knossos.model.FIFOQueue"      ["fifo-queue" (comp vec :pending)]})

(defn named?
  "Is this the name of a linsweep model, or the path of a .cl file?"
  [model]
  (or (keyword? model) (string? model) (instance? File model)))

(defn- class-name [model]
  (some-> model class .getName))

(defn noop?
  "Is this knossos.model/noop, which accepts every history?"
  [model]
  (= "knossos.model.NoOp" (class-name model)))

(defn model-options
  "Returns linsweep's :model, and for a model of Knossos also its :initial. Throws if linsweep has none."
  [model]
  (let [[model-name state] (knossos-models (class-name model))]
    (cond (named? model) {:model model}
          (noop? model) {}
          model-name {:model model-name, :initial (state model)}
          :else (throw (ex-info (str "linsweep has no model for " (or (class-name model) "nil")
                                     ". :model takes a model of knossos.model, the name of one of "
                                     "linsweep's, or the path of a .cl file")
                                {:type ::unknown-model})))))
